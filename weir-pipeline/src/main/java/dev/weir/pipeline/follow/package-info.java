/** Makes one run after another, for {@code weir run --follow}. */
package dev.weir.pipeline.follow;
