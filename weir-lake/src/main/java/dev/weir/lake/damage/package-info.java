/** Describes and records damage to the files of a table. */
package dev.weir.lake.damage;
