/** Keeps files durably in a folder or in an S3 bucket. */
package dev.weir.lake.store;
