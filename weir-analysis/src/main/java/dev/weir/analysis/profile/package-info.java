/** Profiles data, and drafts contracts and whole projects from it. */
package dev.weir.analysis.profile;
