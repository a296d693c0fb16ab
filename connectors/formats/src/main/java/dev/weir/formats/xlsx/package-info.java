/** Reads Excel workbooks. */
package dev.weir.formats.xlsx;
