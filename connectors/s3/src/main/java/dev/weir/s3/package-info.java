/** Implements the object store on S3, and on stores that speak its protocol. */
package dev.weir.s3;
