package dev.weir.cli;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Settings;
import dev.weir.core.result.ProjectStatus;
import dev.weir.report.docs.DataDocs;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A project's Data Docs page, which each command that changes the lake keeps current. */
record ReportPage(Weir weir, Settings settings) {
  Path path() {
    return folder().resolve("index.html");
  }

  void write(Supplier<ProjectStatus> status) {
    try {
      DataDocs.write(status.get(), folder());
    } catch (WeirException e) {
      // The change to the lake stands, so the exit code must not say otherwise.
      weir.warn("The report was not written. " + e.getMessage());
    }
  }

  private Path folder() {
    return settings.lake().resolve("docs");
  }
}
