/** Reads Great Expectations suites as checks, with their parameters and row conditions. */
package dev.weir.interop.gx;
