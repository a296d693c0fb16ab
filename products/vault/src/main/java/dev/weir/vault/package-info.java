/** Builds the hubs, links and satellites of a Data Vault. */
package dev.weir.vault;
