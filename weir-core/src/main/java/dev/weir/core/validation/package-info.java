/** Runs checks together on a batch, and turns what they measure into results. */
package dev.weir.core.validation;
