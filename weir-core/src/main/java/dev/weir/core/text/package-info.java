/** Recognises formats of single texts, such as addresses, dates, JSON and card numbers. */
package dev.weir.core.text;
