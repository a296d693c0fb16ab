package dev.weir.entities.synthetic;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Families with twins and namesakes, who marry and move, written down in both alphabets. */
public final class RussianCustomers extends Population {
  /** A name, its short form, and the stem of its patronymics. */
  private static final String[] MEN =
      list(
          """
          Александр/Саша/Александров Сергей/Серёжа/Сергеев Дмитрий/Дима/Дмитриев
          Андрей/Андрей/Андреев Алексей/Лёша/Алексеев Владимир/Вова/Владимиров Евгений/Женя/Евгеньев
          Михаил/Миша/Михайлов Иван/Ваня/Иванов Юрий/Юра/Юрьев Николай/Коля/Николаев
          Максим/Макс/Максимов Артём/Тёма/Артёмов Пётр/Петя/Петров Валентин/Валя/Валентинов
          Фёдор/Федя/Фёдоров Ринат/Ринат/Ринатов Марат/Марат/Маратов Ефим/Фима/Ефимов\
          """);

  private static final String[] WOMEN =
      list(
          """
          Елена/Лена Ольга/Оля Наталья/Наташа Татьяна/Таня Анна/Аня Мария/Маша Ирина/Ира Юлия/Юля
          Екатерина/Катя Марина/Марина Александра/Саша Евгения/Женя Ксения/Ксюша Дарья/Даша
          Валентина/Валя Карина/Карина Эльвира/Эля Альбина/Альбина\
          """);
  static final String[] STEMS =
      list(
          """
          Иван Смирн Кузнец Поп Сокол Лебед Козл Новик Мороз Петр Волк Зайц Павл Семён Голуб Виноград
          Богдан Вороб Фёдор Михайл Беляк Тарас Бел Комар Орл Кисел Макар Щербак Ковал Гус Тит Жук
          Хохл Цвет Яковл Чернык Рыбак Шуб Юд Быч\
          """);
  private static final String[] JOINS = list("ан ак ик ун ач ош ар ел ух яш енк аш ул ер ыг");
  static final String[] TOWNS =
      list("Москва Санкт-Петербург Казань Новосибирск Екатеринбург Самара Омск Тверь Уфа Пермь");
  static final String[] STREETS =
      list(
          """
          Ленина Мира Советская Садовая Гагарина Пушкина Лесная Школьная Чехова Южная Кирова Заводская
          Молодёжная Центральная Победы Строителей Полевая Горького Луговая Речная\
          """);

  private record Home(String town, String street, int house, int flat, String phone) {}

  private record Person(String stem, String name, String father, boolean isWoman, LocalDate born) {}

  private final double chanceOfAnother;

  public RussianCustomers(long seed, double chanceOfAnother) {
    super(seed, "ФИО,Дата рождения,Телефон,email,ИНН,Город,Адрес");
    this.chanceOfAnother = chanceOfAnother;
  }

  @Override
  void addGroup() {
    Home home = home();
    String stem = stem();
    String head = common(MEN);
    LocalDate born = birthday(1950);
    Person first = new Person(stem, head, common(MEN), false, born);
    add(first, home);
    if (chance(0.5)) {
      add(new Person(stem, common(WOMEN), common(MEN), true, birthday(1950)), home);
    }
    for (int children = copies(0.3) - 1; children > 0; children--) {
      boolean isWoman = chance(0.5);
      Person child = new Person(stem, common(isWoman ? WOMEN : MEN), head, isWoman, birthday(1980));
      add(child, home);
      String twin = common(WOMEN);
      if (chance(0.05) && !twin.equals(child.name())) {
        add(new Person(stem, twin, head, true, child.born()), home);
      }
    }
    if (chance(0.04)) {
      add(new Person(stem, head, first.father(), false, birthday(1950)), home());
    }
  }

  private String stem() {
    return common(STEMS)
        + (chance(0.6) ? any(JOINS) : "")
        + (chance(0.3) ? any(JOINS) : "")
        + any("ов", "ов", "ин", "ский");
  }

  private LocalDate birthday(int from) {
    return LocalDate.of(from, 1, 1).plusDays(random.nextInt(25 * 365));
  }

  private Home home() {
    return new Home(
        common(TOWNS),
        common(STREETS),
        1 + random.nextInt(90),
        1 + random.nextInt(200),
        "9" + digits(9));
  }

  private void add(Person person, Home family) {
    nextEntity();
    String phone = chance(0.5) ? family.phone() : "9" + digits(9);
    String email =
        romanised(person.stem(), 1).toLowerCase(Locale.ROOT)
            + digits(3)
            + any("@mail.ru", "@yandex.ru", "@gmail.com");
    String inn = digits(12);
    for (int copies = copies(chanceOfAnother); copies > 0; copies--) {
      Home home = chance(0.1) ? home() : family;
      int system = random.nextInt(3);
      UnaryOperator<String> spell = chance(0.35) ? text -> romanised(text, system) : text -> text;
      String born =
          person
              .born()
              .format(
                  DateTimeFormatter.ofPattern(
                      any("dd.MM.yyyy", "yyyy-MM-dd", "d/M/yyyy"), Locale.ROOT));
      record(
          spell.apply(name(person)),
          orMissing(typed(born, 0.03), 0.2, "01.01.1900"),
          orMissing(
              phone(chance(0.1) ? "9" + digits(9) : typed(phone, 0.03)),
              0.2,
              "+7 000 000-00-00",
              "84951112233",
              "нет"),
          orMissing(
              chance(0.1) ? "box" + digits(6) + "@bk.ru" : typed(email, 0.03),
              0.4,
              "noemail@shop.ru"),
          orMissing(typed(inn, 0.02), 0.6, "000000000000"),
          spell.apply(any("", "г. ") + home.town()),
          orMissing(
              spell.apply(
                  any("ул. %s, д. %d, кв. %d", "%s %d-%d", "улица %s, дом %d, квартира %d")
                      .formatted(typed(home.street(), 0.04), home.house(), home.flat())),
              0.2));
    }
  }

  private String name(Person person) {
    String stem = person.isWoman() && chance(0.05) ? stem() : person.stem();
    String family =
        typed(
            !person.isWoman()
                ? stem
                : stem.endsWith("ий") ? stem.replaceFirst("ий$", "ая") : stem + "а",
            0.06);
    String given = typed(person.name().split("/", -1)[chance(0.1) ? 1 : 0], 0.04);
    String patronymic = person.father().split("/", -1)[2] + (person.isWoman() ? "на" : "ич");
    return switch (random.nextInt(10)) {
      case 0 -> family + " " + given.charAt(0) + "." + patronymic.charAt(0) + ".";
      case 1 -> given + " " + family;
      case 2 -> family + " " + given;
      case 3, 4 -> given + " " + patronymic + " " + family;
      default -> family + " " + given + " " + patronymic;
    };
  }

  private String phone(String number) {
    return chance(0.5) || number.length() < 10
        ? any("8", "+7", "") + number
        : "+7 ("
            + number.substring(0, 3)
            + ") "
            + number.substring(3, 6)
            + "-"
            + number.substring(6);
  }
}
