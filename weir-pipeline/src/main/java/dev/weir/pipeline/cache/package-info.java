/** Keeps a follower from judging and reporting the same block in every batch. */
package dev.weir.pipeline.cache;
