package dev.weir.pipeline.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.origin.Load;
import dev.weir.pipeline.fixture.Gzip;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends the daily files of one table late, twice, renamed, compressed, corrected, in parts, wrong
 * and cut off, and knows which rows the table should have all the same.
 */
final class CarelessSender {
  private static final List<String> PATHS =
      List.of(
          "yyyy-MM-dd'/orders'",
          "'orders_'yyyyMMdd",
          "'orders_'dd-MM-yyyy",
          "MM.dd.yyyy'/orders'",
          "'orders 'd MMM yyyy",
          "'year='yyyy'/month='M'/day='d'/orders'",
          "'orders_'yyyy-MM-dd'T'HHmm",
          "'day'D'/orders'");

  private final PipelineProject project;
  private final Random random;
  private final Load.Mode mode;
  private final DateTimeFormatter spelling;
  private final List<String> log;

  /** Maps each day to the amounts that the sender means, by their ids. */
  private final TreeMap<Integer, NavigableMap<Integer, Integer>> days = new TreeMap<>();

  private final Map<Integer, String> paths = new HashMap<>();
  private final Set<Integer> inParts = new HashSet<>();
  private final Set<String> sentRows = new HashSet<>();
  private final Set<Integer> collected = new HashSet<>();
  private @Nullable Integer broken;
  private int values = 1000;

  CarelessSender(PipelineProject project, Random random, Load.Mode mode, List<String> log) {
    this.project = project;
    this.random = random;
    this.mode = mode;
    this.log = log;
    this.spelling = DateTimeFormatter.ofPattern(PATHS.get(random.nextInt(PATHS.size())), Locale.US);
    // The thirtieth of a month shows whether days or months come first.
    for (int day : List.of(4, 5)) {
      days.put(day, newRows(day));
      send(day, text(days.get(day)));
    }
  }

  /** Returns the right table, as rows of id and amount. */
  List<String> table() {
    Map<Integer, Integer> rows = new TreeMap<>();
    (mode == Load.Mode.REPLACE ? List.of(days.lastEntry().getValue()) : days.values())
        .forEach(rows::putAll);
    return rows.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList();
  }

  /** Returns all rows that the sender ever meant. */
  Set<String> sentRows() {
    return sentRows;
  }

  /** Tells whether a file is cut off or has a wrong value. */
  boolean hasBrokenFile() {
    return broken != null;
  }

  /** Takes note that a run has seen the inbox. */
  void collected() {
    collected.addAll(days.keySet());
  }

  void act() {
    if (broken != null && random.nextBoolean()) {
      mend();
      return;
    }
    List<Integer> whole =
        days.keySet().stream()
            .filter(day -> !day.equals(broken) && !inParts.contains(day))
            .filter(day -> Files.exists(project.root().resolve(paths.get(day))))
            .toList();
    int choice = whole.isEmpty() ? 0 : random.nextInt(12);
    int day = whole.isEmpty() ? 0 : whole.get(random.nextInt(whole.size()));
    try {
      switch (choice) {
        case 0, 1, 2 -> sendNew(days.lastKey() + 1 + random.nextInt(3));
        case 3, 4 -> sendLate();
        case 5 -> move(day);
        case 6 -> copy(day);
        case 7 -> compress(day);
        case 8, 9 -> correct(day);
        case 10 -> breakFile(day);
        default -> remove(day);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void mend() {
    if (broken != null) {
      log.add("mend day " + broken);
      send(broken, text(days.get(broken)));
      broken = null;
    }
  }

  private NavigableMap<Integer, Integer> newRows(int day) {
    TreeMap<Integer, Integer> rows = new TreeMap<>();
    while (rows.size() < 5) {
      rows.put(random.nextInt(9) + (mode == Load.Mode.APPEND ? 100 * day : 1), ++values);
    }
    return rows;
  }

  private void sendLate() {
    int day = 1 + random.nextInt(days.lastKey());
    sendNew(days.containsKey(day) ? days.lastKey() + 1 : day);
  }

  private void sendNew(int day) {
    NavigableMap<Integer, Integer> rows = newRows(day);
    days.put(day, rows);
    if (random.nextInt(4) == 0) {
      int middle = List.copyOf(rows.keySet()).get(2);
      String name = random.nextBoolean() ? "_part-0000%d.csv" : "_shard%d.csv";
      log.add("send day " + day + " in parts " + rows);
      inParts.add(day);
      project.write(stem(day) + name.formatted(0), text(rows.headMap(middle)));
      project.write(stem(day) + name.formatted(1), text(rows.tailMap(middle)));
    } else if (broken == null && random.nextInt(5) == 0) {
      sendBroken(day);
    } else {
      send(day, text(rows));
    }
  }

  private String stem(int day) {
    return "inbox/" + spelling.format(LocalDateTime.of(2026, 3, 25, 6, 0).plusDays(day));
  }

  private String text(Map<Integer, Integer> rows) {
    StringBuilder text = new StringBuilder("id,amount\n");
    rows.forEach(
        (id, amount) -> {
          text.append(id).append(',').append(amount).append('\n');
          sentRows.add(id + "|" + amount);
        });
    return text.toString();
  }

  private void send(int day, String text) {
    String path = paths.computeIfAbsent(day, unused -> stem(day) + ".csv");
    collected.remove(day);
    log.add("write " + path + ": " + text.replace('\n', ' '));
    project.write(
        path, path.endsWith(".gz") ? Gzip.of(text.getBytes(UTF_8)) : text.getBytes(UTF_8));
  }

  private void move(int day) throws IOException {
    String from = paths.get(day);
    String to =
        random.nextBoolean()
            ? from.replace("inbox/", "inbox/done/")
            : from.replace(".csv", "_loaded.csv");
    log.add("move " + from + " to " + to);
    Files.createDirectories(project.root().resolve(to).getParent());
    if (Files.notExists(project.root().resolve(to))) {
      Files.move(project.root().resolve(from), project.root().resolve(to));
      paths.put(day, to);
    }
  }

  /** Copies a file only once Weir has it, because two new files that differ are two deliveries. */
  private void copy(int day) throws IOException {
    if (collected.contains(day)) {
      String to = paths.get(day).replace(".csv", " (" + ++values % 10 + ").csv");
      log.add("copy " + paths.get(day) + " to " + to);
      project.write(to, Files.readAllBytes(project.root().resolve(paths.get(day))));
    }
  }

  private void compress(int day) throws IOException {
    String from = paths.get(day);
    if (!from.endsWith(".gz")) {
      log.add("gzip " + from);
      project.write(from + ".gz", Gzip.of(Files.readAllBytes(project.root().resolve(from))));
      Files.delete(project.root().resolve(from));
      paths.put(day, from + ".gz");
    }
  }

  /** Changes one record at a time, so that most records stay as Weir has them. */
  private void correct(int day) {
    NavigableMap<Integer, Integer> rows = days.get(day);
    if (collected.remove(day)) {
      int id = List.copyOf(rows.keySet()).get(random.nextInt(rows.size()));
      switch (random.nextInt(rows.size() > 4 ? 4 : 2)) {
        case 0 -> rows.put(id, ++values);
        case 1 -> rows.put(rows.lastKey() + 1, ++values);
        case 2 -> rows.remove(id);
        default -> rows.put(rows.lastKey() + 1, rows.remove(id));
      }
      send(day, text(rows));
    }
  }

  private void breakFile(int day) {
    if (broken == null && collected.remove(day)) {
      sendBroken(day);
    }
  }

  private void sendBroken(int day) {
    broken = day;
    String text = text(days.get(day));
    int lineBreak = text.indexOf('\n', 11 + random.nextInt(text.length() - 11));
    send(
        day,
        random.nextBoolean()
            ? text.substring(0, lineBreak - 1 - random.nextInt(3))
            : text.substring(0, lineBreak) + "x" + text.substring(lineBreak));
  }

  private void remove(int day) throws IOException {
    if (collected.contains(day)) {
      log.add("remove " + paths.get(day));
      Files.delete(project.root().resolve(paths.get(day)));
    }
  }
}
