/** Declares the checks that come with Weir or with a {@code define}, and lists them by name. */
package dev.weir.core.builtin;
