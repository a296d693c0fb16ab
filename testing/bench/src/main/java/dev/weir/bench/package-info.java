/** The benchmark, which times whole Weir processes beside SQL written by hand. */
package dev.weir.bench;
