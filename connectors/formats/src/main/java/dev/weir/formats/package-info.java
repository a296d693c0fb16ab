/**
 * Turns delivered files into records. Each format has a subpackage, and this package holds what
 * several of them share.
 */
package dev.weir.formats;
