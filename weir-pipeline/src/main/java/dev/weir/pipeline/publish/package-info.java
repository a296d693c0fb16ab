/**
 * Step 4: makes a candidate the latest release, in one transaction. It also rolls back and skips.
 */
package dev.weir.pipeline.publish;
