/** Reads all the contracts of a project, orders its tables, and protects its files. */
package dev.weir.core.project;
