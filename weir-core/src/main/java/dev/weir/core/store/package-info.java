/** Defines what Weir needs of an object store such as S3. */
package dev.weir.core.store;
