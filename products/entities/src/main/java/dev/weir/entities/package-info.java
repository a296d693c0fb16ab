/** Resolves records into entities with lasting ids and golden values. */
package dev.weir.entities;
