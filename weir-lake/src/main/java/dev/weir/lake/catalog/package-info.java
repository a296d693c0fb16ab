/** Reads and writes the rows of the catalog, the lake's database, with a class for each topic. */
package dev.weir.lake.catalog;
