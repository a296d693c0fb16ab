package dev.weir.entities.values;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what a column holds, from its name and a sample of its values. */
public final class Recogniser {
  private static final int SAMPLE = 500;
  private static final Pattern CAMEL_CASE = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
  static final Pattern PHONE =
      Pattern.compile(
          "\\+[0-9 ().-]{9,20}|[0-9]? ?\\(?[0-9]{3}\\)?[ ./-]+[0-9]{3}[ .-]+[0-9]{2}["
              + " -]?[0-9]{2}|[78][3489][0-9]{9}|9[0-9]{9}");
  private static final Pattern FRACTION =
      Pattern.compile("\\p{Sc}? ?-?[0-9][0-9, ]*\\.[0-9]+|-?[0-9]+,[0-9]{1,2}");
  private static final Pattern CODE =
      Pattern.compile("(?=.*[0-9])(?!.*\\p{L}{4})[\\p{L}0-9 ./-]{1,24}");
  private static final Pattern WITH_INITIALS =
      Pattern.compile("[\\p{L}'-]{2,},? (?:\\p{Lu}\\. ?){1,2}|(?:\\p{Lu}\\. ?){1,2}[\\p{L}'-]{2,}");
  private static final Pattern TIME = Pattern.compile(".*[0-9]:(?!00:00)[0-9]{2}:[0-9]{2}.*");

  /** Words of a column's name, as {@link Latin#words} writes them. The first that fits counts. */
  private static final List<Map.Entry<Kind, Pattern>> HEADINGS =
      List.of(
          heading(
              Kind.IGNORE,
              "(?:created|updated|modified|loaded|registered)(?: at|"
                  + " on)?|timestamp|^source$|^system$|source system|istochnik"),
          heading(Kind.EMAIL, "e?mail[0-9]?|pochta"),
          heading(Kind.PHONE, "(?:tele)?phone[0-9]?s?|tel|mobile|cell|msisdn|fax|telefon[0-9]?"),
          heading(
              Kind.LABEL,
              "birth ?place|place of birth|mesto|city|town|suburb|country|state|region|gorod"),
          heading(
              Kind.BIRTH_DATE,
              "dob|birth|birthday|birthdate|bday|bdate|born|rozhdeniia|dr|geburtsdatum"),
          heading(Kind.SEX, "sex|gender|pol"),
          heading(
              Kind.IDENTIFIER,
              "inn|snils|ogrn|ogrnip|ssn|soc sec|social security|tax"
                  + " ?(?:id|no|number|code)|tin|ein|vat|nino|nhs|passport|pasport|national"
                  + " id|lei|duns|isbn|ean|upc|gtin|doi|(?:registration|reg|company)"
                  + " (?:no|number)"),
          heading(Kind.IDENTIFIER, "mpn|(?:model|part) ?(?:no|number)"),
          heading(
              Kind.CODE,
              "zip|zipcode|postcode|postal|indeks|kpp|year|(?:street|house) (?:no|number)"),
          heading(Kind.FULL_NAME, "fio|f i o|familiia (?:i |imia)\\w*|first and (?:last|surname)"),
          heading(Kind.GIVEN_NAME, "imia (?:i )?otchestvo"),
          heading(Kind.MIDDLE_NAME, "middle ?name|middle|patronymic|otchestvo"),
          heading(
              Kind.GIVEN_NAME,
              "(?:first|given|fore|f) ?names?|^first$|^given$|^imia$|vorname|prenom"),
          heading(Kind.FAMILY_NAME, "(?:last|family|sur|l) ?name|^last$|familiia|nachname"),
          heading(Kind.ADDRESS, "address[0-9]?|addr|street|adres|ulitsa"),
          heading(
              Kind.COMPANY,
              "company|organi[sz]ation|org|employer|firm|legal name|business"
                  + " name|organizatsi\\w+|kompani\\w+|kontragent"),
          heading(Kind.NUMBER, "price|amount|cost|lat|latitude|lng|lon|longitude|tsena"));

  private static final Pattern NAME =
      Pattern.compile("\\b(?:name|fullname|customer|client|nazvanie|naimenovanie|klient)\\b");

  private static final Pattern OFFICER =
      Pattern.compile("dire[ck]tor|ceo|owner|manager|head|rukovoditel|[ck]onta[ck]t");

  private final List<String> sample;
  private final Column column;

  private Recogniser(Column column) {
    this.column = column;
    String[] values = column.values();
    int step = Math.max(1, values.length / SAMPLE);
    this.sample =
        IntStream.iterate(0, i -> i < values.length, i -> i + step)
            .mapToObj(i -> values[i].substring(0, Math.min(values[i].length(), SAMPLE)).strip())
            .filter(value -> !Placeholders.isBlank(value))
            .toList();
  }

  private static Map.Entry<Kind, Pattern> heading(Kind kind, String words) {
    return Map.entry(kind, Pattern.compile("\\b(?:" + words + ")\\b"));
  }

  /** The kind of each column, in their order. Those in {@code chosen} stay as they are. */
  public static Map<String, Kind> kinds(List<Column> columns, Map<String, Kind> chosen) {
    Map<String, Kind> kinds = new LinkedHashMap<>();
    for (Column column : columns) {
      Kind kind = chosen.get(column.name());
      kinds.put(column.name(), kind != null ? kind : new Recogniser(column).kind());
    }
    int mostNamed =
        columns.stream()
            .filter(column -> namesThings(column, requireNonNull(kinds.get(column.name()))))
            .mapToInt(Recogniser::filled)
            .max()
            .orElse(0);
    for (Column column : columns) {
      // Where every site has a name and a few have a person's too, the records are of sites.
      if (requireNonNull(kinds.get(column.name())).isPersonName()
          && !chosen.containsKey(column.name())
          && headed(column) == null
          && !NAME.matcher(title(column)).find()
          && filled(column) * 2 < mostNamed) {
        kinds.put(column.name(), Kind.LABEL);
      }
    }
    for (Column column : columns) {
      if (!chosen.containsKey(column.name()) && namesSomebodyElse(column, columns, kinds)) {
        kinds.put(column.name(), Kind.LABEL);
      }
    }
    Map<String, Kind> alone = new LinkedHashMap<>(kinds);
    for (Column column : columns) {
      if (!chosen.containsKey(column.name())) {
        kinds.put(column.name(), new Recogniser(column).inContext(alone));
      }
    }
    return kinds;
  }

  /** A customer's record may name a manager or a spouse too, whose name is not the customer's. */
  private static boolean namesSomebodyElse(
      Column column, List<Column> columns, Map<String, Kind> kinds) {
    if (kinds.get(column.name()) != Kind.FULL_NAME) {
      return false;
    }
    boolean isEarlier = true;
    for (Column other : columns) {
      isEarlier &= !other.name().equals(column.name());
      Kind kind = kinds.get(other.name());
      int own = column.values().length;
      int others = other.values().length;
      if ((kind == Kind.FULL_NAME || kind == Kind.FAMILY_NAME)
          && (others > 2 * own || (kind == Kind.FULL_NAME && isEarlier && own <= 2 * others))
          && disagree(column, other)) {
        return true;
      }
    }
    return false;
  }

  /** Whether most records that fill the first column have quite other words in the second. */
  private static boolean disagree(Column column, Column other) {
    return IntStream.range(0, column.size())
            .filter(record -> !column.get(record).isEmpty())
            .limit(SAMPLE)
            .map(
                record ->
                    !other.get(record).isEmpty()
                            && Collections.disjoint(
                                Latin.split(Latin.sounds(column.get(record))),
                                Latin.split(Latin.sounds(other.get(record))))
                        ? 1
                        : 0)
            .average()
            .orElse(0)
        > 0.6;
  }

  private static boolean namesThings(Column column, Kind kind) {
    return kind == Kind.COMPANY || (kind == Kind.TEXT && NAME.matcher(title(column)).find());
  }

  private static int filled(Column column) {
    return Arrays.stream(column.counts()).sum();
  }

  /** What a bare "name" or a bare date means depends on what stands beside it. */
  private Kind inContext(Map<String, Kind> kinds) {
    Kind kind = requireNonNull(kinds.get(column.name()));
    Collection<Kind> all = kinds.values();
    boolean hasFamily = all.contains(Kind.FAMILY_NAME);
    boolean hasPeople = all.stream().anyMatch(Kind::isPersonName);
    if (kind.isPersonName() && OFFICER.matcher(title(column)).find()) {
      // After a company's own name, that of its director only describes it.
      int company = List.copyOf(all).indexOf(Kind.COMPANY);
      // So does one before it, where the record has a tax number and no way to reach the person.
      boolean isOfCompanies =
          company < List.copyOf(kinds.keySet()).indexOf(column.name())
              || (all.contains(Kind.IDENTIFIER)
                  && all.stream().noneMatch(one -> one.isContact() || one == Kind.BIRTH_DATE));
      return company >= 0 && isOfCompanies ? Kind.LABEL : kind;
    }
    if (kind == Kind.GIVEN_NAME
        && !hasFamily
        && !all.contains(Kind.FULL_NAME)
        && share(value -> value.contains(" ")) > 0.5) {
      return Kind.FULL_NAME;
    }
    if (kind == Kind.COMPANY
        && headed(column) == null
        && share(Recogniser::hasLegalForm) < 0.25
        && (hasFamily || all.contains(Kind.BIRTH_DATE) || all.contains(Kind.SEX))) {
      return hasFamily && share(value -> value.contains(" ")) < 0.5
          ? Kind.GIVEN_NAME
          : Kind.FULL_NAME;
    }
    if (kind == Kind.TEXT
        && NAME.matcher(title(column)).find()
        && !hasPeople
        && (all.contains(Kind.ADDRESS) || all.contains(Kind.PHONE))) {
      return Kind.COMPANY;
    }
    boolean isBirthday =
        kind == Kind.DATE
            && hasPeople
            && !all.contains(Kind.BIRTH_DATE)
            && !all.contains(Kind.COMPANY)
            && share(value -> Dates.normalise(value, false).compareTo("2000") < 0) > 0.4;
    return isBirthday ? Kind.BIRTH_DATE : kind;
  }

  private static String title(Column column) {
    return Latin.words(CAMEL_CASE.matcher(column.name()).replaceAll(" "));
  }

  private static @Nullable Kind headed(Column column) {
    String title = title(column);
    return HEADINGS.stream()
        .filter(heading -> heading.getValue().matcher(title).find())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  private Kind kind() {
    Kind headed = headed(column);
    if (sample.isEmpty()) {
      return Kind.IGNORE;
    }
    double emails = share(Normaliser.EMAIL.asMatchPredicate());
    // A column of contacts may hold a phone in some records and an address in others.
    if (emails > 0.5 || (emails > 0.1 && emails + share(PHONE.asMatchPredicate()) > 0.6)) {
      return Kind.EMAIL;
    }
    return headed != null && fits(headed) ? headed : byValues();
  }

  /** Keeps such as "email_verified" and "phone_type" from being taken at their word. */
  private boolean fits(Kind kind) {
    return switch (kind) {
      case EMAIL -> share(value -> value.contains("@")) > 0.2;
      case PHONE -> share(value -> digits(value) >= 4) > 0.5;
      case IDENTIFIER -> share(value -> digits(value) >= 2) > 0.5;
      case BIRTH_DATE -> share(value -> digits(value) >= 4) > 0.5;
      case NUMBER -> share(value -> digits(value) > 0) > 0.5;
      case COMPANY, ADDRESS -> share(CODE.asMatchPredicate()) < 0.8;
      default -> true;
    };
  }

  private Kind byValues() {
    double distinct = column.values().length / (double) filled(column);
    if (share(Dates::isDate) > 0.7) {
      return share(TIME.asMatchPredicate()) > 0.5 ? Kind.IGNORE : Kind.DATE;
    }
    if (share(PHONE.asMatchPredicate()) > 0.6) {
      return Kind.PHONE;
    }
    if (share(value -> Normaliser.WEB_PREFIX.matcher(value).lookingAt()) > 0.3) {
      return Kind.LABEL;
    }
    if (share(FRACTION.asMatchPredicate()) > 0.5) {
      return Kind.NUMBER;
    }
    if (share(CODE.asMatchPredicate()) > 0.8) {
      // One that never repeats is a row's own number, and near values would only mislead.
      return distinct == 1
          ? Kind.IGNORE
          : distinct > 0.2 && share(value -> digits(value) >= 7) > 0.8
              ? Kind.IDENTIFIER
              : Kind.CODE;
    }
    return share(Normaliser::isSex) > 0.6 ? Kind.SEX : byWords();
  }

  private Kind byWords() {
    List<List<String>> words =
        sample.stream().map(value -> Latin.split(Latin.sounds(value))).toList();
    double length = words.stream().mapToInt(List::size).average().orElse(0);
    boolean isName = NAME.matcher(title(column)).find();
    // N.V. and S.A. look like initials, and the initial O. sounds like a legal form.
    if (share(WITH_INITIALS.asMatchPredicate()) > 0.5 && share(Recogniser::hasLegalForm) <= 0.5) {
      return Kind.FULL_NAME;
    }
    if (length < 8 && share(Recogniser::hasLegalForm) > 0.25) {
      boolean isFormAlone =
          share(value -> Phrases.LEGAL_FORMS.apply(Latin.sounds(value)).isEmpty()) > 0.5;
      return isFormAlone ? Kind.LABEL : Kind.COMPANY;
    }
    if (length < 14
        && share(value -> digits(value) > 0 && Phrases.STREET_WORDS.occursIn(Latin.sounds(value)))
            > 0.5) {
      return Kind.ADDRESS;
    }
    double given = share(words, GivenNames::isKnown);
    double patronymic = share(words, PersonName::isPatronymic);
    if (length < 1.5) {
      if (patronymic > 0.5 || (given > 0.3 && sample.size() > 2)) {
        return patronymic > 0.5 ? Kind.MIDDLE_NAME : Kind.GIVEN_NAME;
      }
      if (share(words, PersonName::isSlavic) > 0.5) {
        return Kind.FAMILY_NAME;
      }
    } else if (length < 4 && Math.max(given, patronymic) > 0.25) {
      return Kind.FULL_NAME;
    }
    boolean hasFewValues = column.values().length * 20L < column.size();
    if (length >= 4.5 && !hasFewValues) {
      return Kind.TEXT;
    }
    return isName ? Kind.COMPANY : length >= 3 && !hasFewValues ? Kind.TEXT : Kind.LABEL;
  }

  private static boolean hasLegalForm(String value) {
    return Phrases.LEGAL_FORMS.occursIn(Latin.sounds(value));
  }

  private static long digits(String value) {
    return value.chars().filter(Character::isDigit).count();
  }

  private double share(Predicate<String> test) {
    return sample.stream().filter(test).count() / (double) sample.size();
  }

  private static double share(List<List<String>> values, Predicate<String> word) {
    return values.stream().filter(words -> words.stream().anyMatch(word)).count()
        / (double) values.size();
  }
}
