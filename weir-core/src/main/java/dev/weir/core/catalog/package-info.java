/**
 * Holds only {@link dev.weir.core.catalog.CheckProvider}, which keeps this name because the manual
 * shows it and users' jars hold it. Everywhere else, a catalog is the lake's database.
 */
package dev.weir.core.catalog;
