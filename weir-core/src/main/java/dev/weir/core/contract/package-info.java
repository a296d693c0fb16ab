/** Describes a table's contract, and reads contracts and suites from their files. */
package dev.weir.core.contract;
