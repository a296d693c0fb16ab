/** Finds candidate pairs, trains a model on them, and merges the matches into clusters. */
package dev.weir.entities.match;
