/**
 * The {@code weir} command: its options, and the wiring from each subcommand to the modules that do
 * the work.
 */
package dev.weir.cli;
