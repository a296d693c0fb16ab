/** Says what a check is, and holds the types that a declaration of one uses. */
package dev.weir.core.check;
