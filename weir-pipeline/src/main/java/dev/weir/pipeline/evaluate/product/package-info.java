/** Builds the tables that are made from other tables. */
package dev.weir.pipeline.evaluate.product;
