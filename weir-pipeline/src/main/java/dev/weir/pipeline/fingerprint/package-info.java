/** Decides whether a product or the result of a check is still current. */
package dev.weir.pipeline.fingerprint;
