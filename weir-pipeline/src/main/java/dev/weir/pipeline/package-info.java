/**
 * Runs a project. {@link dev.weir.pipeline.Pipeline} puts the four steps together: collect, plan,
 * evaluate and publish. Each step has a package of that name.
 */
package dev.weir.pipeline;
