/** Expands the {@code macros} of weir.yml in the SQL that users write. */
package dev.weir.core.macro;
