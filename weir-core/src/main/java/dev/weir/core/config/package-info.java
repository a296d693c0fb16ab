/**
 * Reads and writes YAML and JSON configuration, with locations for errors and with secrets hidden.
 */
package dev.weir.core.config;
