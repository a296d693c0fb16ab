/** Reads {@code weir.yml}, and says where environment variables are filled in. */
package dev.weir.core.settings;
