/** Generates the manual's reference page and the JSON Schema of contracts from the declarations. */
package dev.weir.core.reference;
