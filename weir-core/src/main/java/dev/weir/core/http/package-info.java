/** Holds the one client for the HTTP requests that Weir sends itself. */
package dev.weir.core.http;
