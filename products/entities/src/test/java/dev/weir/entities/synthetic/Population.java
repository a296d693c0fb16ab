package dev.weir.entities.synthetic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Synthetic records whose entities are known. Each subclass invents one kind, from a seed. */
public abstract class Population {
  final Random random;
  private final String header;
  private final List<String> lines = new ArrayList<>();
  private final Map<String, Integer> truth = new HashMap<>();
  private int entity;

  Population(long seed, String header) {
    this.random = new Random(seed);
    this.header = "id," + header;
  }

  public static Population named(String kind, long seed) {
    return switch (kind) {
      case "russian" -> new RussianCustomers(seed, 0.45);
      case "distinct" -> new RussianCustomers(seed, 0);
      case "companies" -> new Companies(seed);
      case "households" -> new Households(seed);
      default -> throw new IllegalArgumentException(kind);
    };
  }

  /** Writes a set for the benchmark: KIND RECORDS FOLDER. */
  public static void main(String[] args) throws IOException {
    Population population = named(args[0], 1);
    population.grow(Integer.parseInt(args[1]));
    Path folder = Files.createDirectories(Path.of(args[2]));
    Files.writeString(folder.resolve("records.csv"), population.csv());
    Files.write(
        folder.resolve("truth.csv"),
        Stream.concat(
                Stream.of("id,entity"),
                population.truth.entrySet().stream()
                    .map(one -> one.getKey() + "," + one.getValue()))
            .toList());
  }

  /** Adds a few related entities, each by {@link #nextEntity} and {@link #record}. */
  abstract void addGroup();

  public Population grow(int records) {
    while (lines.size() < records) {
      addGroup();
    }
    return shuffle();
  }

  public Population shuffle() {
    Collections.shuffle(lines, random);
    return this;
  }

  public String csv() {
    return header + "\n" + String.join("\n", lines) + "\n";
  }

  /** Pairwise, of the entities that were found for each id. */
  public double f1(Map<String, String> found) {
    double right = pairs(truth.keySet().stream().map(id -> truth.get(id) + "/" + found.get(id)));
    return 2 * right / (pairs(truth.values().stream()) + pairs(found.values().stream()));
  }

  public static long pairs(Stream<?> labels) {
    return labels
        .collect(Collectors.groupingBy(label -> label, Collectors.counting()))
        .values()
        .stream()
        .mapToLong(n -> n * (n - 1) / 2)
        .sum();
  }

  void nextEntity() {
    entity++;
  }

  void record(String... values) {
    String id = "r" + Long.toHexString(random.nextLong() >>> 8);
    truth.put(id, entity);
    lines.add(
        Stream.of(values)
            .map(value -> '"' + value.replace("\"", "\"\"") + '"')
            .collect(Collectors.joining(",", id + ",", "")));
  }

  int copies(double chanceOfAnother) {
    int copies = 1;
    while (chance(chanceOfAnother)) {
      copies++;
    }
    return copies;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Early choices are far likelier, as common names are. */
  String common(String[] choices) {
    return choices[(int) (choices.length * StrictMath.pow(random.nextDouble(), 2))];
  }

  String digits(int count) {
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
  }

  /** The text, or with this chance the text with one slip of the hand. */
  String typed(String text, double probability) {
    if (text.length() < 4 || !chance(probability)) {
      return text;
    }
    int at = 1 + random.nextInt(text.length() - 2);
    String middle =
        switch (random.nextInt(3)) {
          case 0 -> text.substring(at + 1, at + 2);
          case 1 -> "" + text.charAt(at + 1) + text.charAt(at);
          default -> "" + text.charAt(1 + random.nextInt(text.length() - 1)) + text.charAt(at + 1);
        };
    return text.substring(0, at) + middle + text.substring(at + 2);
  }

  /** The value, or with this chance nothing or one of the placeholders. */
  String orMissing(String value, double probability, String... placeholders) {
    return !chance(probability)
        ? value
        : placeholders.length > 0 && chance(0.3) ? any(placeholders) : "";
  }

  static String[] list(String words) {
    return words.strip().split("\\s+", -1);
  }

  /** By one of three systems that are in use. */
  static String romanised(String text, int system) {
    String[] letters =
        List.of(
                "a,b,v,g,d,e,e,zh,z,i,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,ie,y,,e,iu,ia",
                "a,b,v,g,d,e,yo,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,h,ts,ch,sh,sch,,y,,e,yu,ya",
                "a,b,v,g,d,e,jo,zh,z,i,j,k,l,m,n,o,p,r,s,t,u,f,kh,c,ch,sh,shh,,y,',e,ju,ja")
            .get(system)
            .split(",", -1);
    StringBuilder out = new StringBuilder();
    text.chars()
        .forEach(
            c -> {
              int at = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя".indexOf(Character.toLowerCase(c));
              String latin = at < 0 ? Character.toString(c) : letters[at];
              out.append(Character.isUpperCase(c) ? capital(latin) : latin);
            });
    return out.toString();
  }

  static String capital(String word) {
    return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }
}
