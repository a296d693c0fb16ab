package dev.weir.report.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.journal.Journal;
import dev.weir.core.settings.Invocation;
import java.net.URLEncoder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the links from one page to the site's other pages.
 *
 * @param root the way from that page to the overview's folder; null for a page that stands alone
 * @param tables the tables that have a page
 * @param expired the last run whose page is too old to keep; 0 if none is
 */
record SiteLinks(
    String project, @Nullable String root, Set<String> tables, long expired, Invocation weir) {
  static SiteLinks of(Journal journal, String root, long expired) {
    return new SiteLinks(
        journal.status().project(),
        root,
        journal.project().contracts().keySet(),
        expired,
        journal.project().settings().invocation());
  }

  @Nullable String table(String name) {
    return tables.contains(name)
        ? root + DataDocs.TABLES + URLEncoder.encode(name, UTF_8) + ".html"
        : null;
  }

  @Nullable String run(long number) {
    return number <= expired ? null : root + DataDocs.RUNS + number + ".html";
  }
}
