package dev.weir.entities.synthetic;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** English-speaking households with one landline, sons named after fathers, and no tax number. */
public final class Households extends Population {
  private static final String[] GIVEN =
      list(
          """
          James/Jim Mary/Mary Robert/Bob Patricia/Pat John/John Jennifer/Jen Michael/Mike Linda/Linda
          William/Bill Elizabeth/Liz David/Dave Susan/Sue Thomas/Tom Karen/Karen Daniel/Dan Nancy/Nancy
          Tyrone/Ty Danielle/Dani Wesley/Wes Priya/Priya Marcia/Marcia Darnell/Darnell Renée/Renee
          Clifford/Cliff Yolanda/Yoli Mario/Mario Maria/Maria Curtis/Curt Brenda/Brenda Glenn/Glenn\
          """);
  private static final String[] HEADS =
      list(
          "John Wil Ander Thom Har Mc O'Con Ro Ash Black Whit Brad Kings Nor Sut Hol Fair Green Mar"
              + " Cal Dun Pem Stan Wood");
  private static final String[] TAILS =
      list("son ton ley ford well man er by wick field nell ridge more berg ham stein");

  public Households(long seed) {
    super(seed, "FirstName,LastName,DOB,Street,City,Zip,HomePhone,Email");
  }

  private String surname() {
    return common(HEADS) + (chance(0.4) ? any("ing", "en", "el", "a") : "") + common(TAILS);
  }

  private String[] home() {
    int zip = random.nextInt(60);
    return new String[] {
      (1 + random.nextInt(900)) + " " + surname(),
      any("Street/St", "Road/Rd.", "Avenue/Ave"),
      HEADS[zip / 3] + "ville",
      Integer.toString(7001 + 37 * zip),
      "2" + digits(9)
    };
  }

  @Override
  void addGroup() {
    String family = surname();
    String[] home = home();
    String head = common(GIVEN);
    String sharedEmail = family.toLowerCase(Locale.ROOT) + digits(3) + "@example.com";
    int members = copies(0.5);
    for (int member = 0; member < members; member++) {
      nextEntity();
      String given = member == 0 || chance(0.05) ? head : common(GIVEN);
      LocalDate born = LocalDate.of(1945, 1, 1).plusDays(random.nextInt(60 * 365));
      String email =
          chance(0.2) ? sharedEmail : given.charAt(0) + "." + family + digits(2) + "@example.org";
      for (int copies = copies(0.4); copies > 0; copies--) {
        String[] at = chance(0.1) ? home() : home;
        String first = typed(given.split("/", -1)[chance(0.2) ? 1 : 0], 0.05);
        String last = typed(chance(0.03) ? surname() : family, 0.07);
        boolean isSwapped = chance(0.03);
        record(
            isSwapped ? last : first,
            isSwapped ? first : last,
            orMissing(
                born.plusYears(chance(0.03) ? 1 : 0)
                    .format(
                        DateTimeFormatter.ofPattern(
                            any("MM/dd/yyyy", "MMM d, yyyy", "yyyy-MM-dd"), Locale.US)),
                0.15,
                "01/01/1900"),
            orMissing(typed(at[0], 0.07) + " " + any(at[1].split("/", -1)), 0.1),
            at[2],
            orMissing(any("0", "") + at[3], 0.1),
            orMissing(any("", "+1 ") + typed(at[4], 0.03), 0.25, "999-999-9999"),
            orMissing(typed(email, 0.03), 0.4, "N/A"));
      }
    }
  }
}
