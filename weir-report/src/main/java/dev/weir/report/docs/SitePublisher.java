package dev.weir.report.docs;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Fingerprint;
import dev.weir.core.Parallel;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Copies a site to a folder or an {@code s3://} prefix. It touches nothing there but pages. */
final class SitePublisher {
  /** This file shows that the pages at a destination are Weir's to replace. */
  private static final String MARK = "weir-docs.txt";

  private final String location;
  private final Settings settings;

  private SitePublisher(String location, Settings settings) {
    this.location = location.replaceFirst("/+$", "") + "/";
    this.settings = settings;
  }

  /** Returns the publisher that {@code docs} in {@code weir.yml} asks for. */
  static Optional<SitePublisher> of(Settings settings) {
    Optional<Node> docs =
        settings.file().get("docs").map(node -> node.allowing(List.of("publish", "url")));
    Node url = docs.flatMap(node -> node.get("url")).orElse(null);
    if (url != null && !url.text().matches("https?://\\S+")) {
      throw url.expected(
          "the address at which people read the site, starting with https:// or http://");
    }
    return docs.flatMap(node -> node.get("publish"))
        .map(place -> to(place, settings.root(), settings));
  }

  /** Returns the publisher for a place. A folder is relative to {@code base}. */
  static SitePublisher to(Node place, Path base, Settings settings) {
    String text = settings.environment().resolve(place);
    if (ObjectStore.isWellFormed(text)) {
      return new SitePublisher(text, settings);
    }
    Path folder = base.resolve(text).toAbsolutePath().normalize();
    if (text.contains("://")
        || folder.startsWith(settings.lake())
        || folder.equals(settings.root())) {
      throw place.expected("s3://bucket/prefix, or a folder of its own outside the lake");
    }
    new OutputFileGuard(settings.root(), settings.environment())
        .setting(place, folder.resolve(DataDocs.INDEX))
        .setting(place, folder.resolve(MARK))
        .verify();
    return new SitePublisher(folder.toString(), settings);
  }

  /** Returns where the published overview is. */
  String index() {
    return location + DataDocs.INDEX;
  }

  /** Writes an earlier copy anew, unless its mark is gone. */
  static void renew(String location, Path site, Settings settings) {
    SitePublisher copy = new SitePublisher(location, settings);
    if (copy.isMarked()) {
      copy.mirror(site);
    }
  }

  private boolean isMarked() {
    return has(MARK);
  }

  private boolean has(String file) {
    return isRemote()
        ? settings.objects().find(location + file).isPresent()
        : Files.exists(Path.of(location + file));
  }

  /** Keeps a trial from replacing the site of production, whose settings it shares. */
  void refuseOtherLakes(Path site) {
    if (settings.place().isChosen()
        && isMarked()
        && !new PublishedCopies(site).has(location)
        && !has(lakeMark())) {
      throw WeirException.invalid(
          "%s has the site of another lake, and Weir leaves it there. Give each lake its own place,"
              + " as with publish: '${env:SITE:-}'. To replace that site, add --publish with its"
              + " place to weir docs.",
          location);
    }
  }

  /** Names the file by which the other machines of a lake know the site as their own. */
  private String lakeMark() {
    return ".weir-lake-" + Fingerprint.of(settings.place().toString());
  }

  String id() {
    return Fingerprint.of(location);
  }

  /** Sends all pages, and removes those that the site no longer has. */
  void mirror(Path site) {
    List<String> there = isRemote() ? remotePages() : DataDocs.pages(Path.of(location));
    if (!isMarked()) {
      if (!there.isEmpty()) {
        throw WeirException.invalid(
            "Cannot publish to %s: it has %s, which Weir did not write. Choose an empty place.",
            location, there.get(0));
      }
      AtomicFiles.write(
          site.resolve(MARK),
          "Weir replaces and removes the pages here when it publishes its Data Docs.\n");
      send(site, List.of(MARK));
    }
    if (settings.place().isChosen()) {
      AtomicFiles.write(site.resolve(lakeMark()), "");
      send(site, List.of(lakeMark()));
    }
    new PublishedCopies(site).add(location);
    List<String> pages = DataDocs.pages(site);
    Set<String> kept = Set.copyOf(pages);
    for (String page : there) {
      if (!kept.contains(page)) {
        remove(page);
      }
    }
    send(site, pages);
  }

  void send(Path site, List<String> pages) {
    if (isRemote()) {
      ObjectStore store = settings.objects();
      Parallel.forEach(
          pages, ObjectStore.TRANSFERS, page -> store.put(site.resolve(page), location + page));
      return;
    }
    for (String page : pages) {
      try {
        AtomicFiles.write(Path.of(location + page), Files.readString(site.resolve(page)));
      } catch (IOException e) {
        throw WeirException.cannot("read " + site.resolve(page), e);
      }
    }
  }

  void remove(String page) {
    if (isRemote()) {
      settings.objects().delete(location + page);
      return;
    }
    try {
      Files.deleteIfExists(Path.of(location + page));
    } catch (IOException e) {
      throw WeirException.cannot("remove " + location + page, e);
    }
  }

  private List<String> remotePages() {
    return Stream.of(DataDocs.INDEX, "runs", DataDocs.TABLES)
        .flatMap(start -> settings.objects().list(location + start))
        .map(object -> object.location().substring(location.length()))
        .filter(DataDocs::isPage)
        .toList();
  }

  private boolean isRemote() {
    return ObjectStore.isRemote(location);
  }
}
