/** Programs that the launcher runs once, so that later starts are fast. */
package dev.weir.cli.startup;
