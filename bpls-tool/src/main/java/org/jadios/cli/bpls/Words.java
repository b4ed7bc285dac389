package org.jadios.cli.bpls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jadios.cli.text.CommandException;

/**
 * A command line split as {@code getopt_long} would split it. Not by picocli, whose old class files the JVM cannot
 * share between runs: loading them takes as long as all the rest of a listing.
 *
 * @param options each option's last value, which is empty for a flag
 * @param operands the other words
 */
record Words(Map<Option, String> options, List<String> operands) {
    static Words of(String... line) {
        Words words = new Words(new EnumMap<>(Option.class), new ArrayList<>());
        Deque<String> rest = new ArrayDeque<>(List.of(line));
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                words.operands.addAll(rest);
                rest.clear();
            } else if (word.startsWith("--")) {
                words.addLong(word, rest);
            } else if (word.startsWith("-") && word.length() > 1) {
                words.addBundle(word, rest);
            } else {
                words.operands.add(word);
            }
        }
        return words;
    }

    private void addLong(String word, Deque<String> rest) {
        String[] nameAndValue = word.split("=", 2);
        Option option = named(nameAndValue[0]);
        if (nameAndValue.length == 1) {
            options.put(option, option.label().isEmpty() ? "" : value(option, rest));
        } else if (option.label().isEmpty()) {
            throw mistake(option.longName() + " takes no value");
        } else {
            options.put(option, nameAndValue[1]);
        }
    }

    /** The first letter that takes a value gets the rest of the word, or else the next word. */
    private void addBundle(String word, Deque<String> rest) {
        for (int i = 1; i < word.length(); i++) {
            Option option = named("-" + word.charAt(i));
            if (!option.label().isEmpty()) {
                int from = word.startsWith("=", i + 1) ? i + 2 : i + 1;
                options.put(option, i + 1 == word.length() ? value(option, rest) : word.substring(from));
                return;
            }
            options.put(option, "");
        }
    }

    private static String value(Option option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw mistake(option.longName() + " needs a value: " + option.label());
        }
        return rest.remove();
    }

    private static Option named(String name) {
        for (Option option : Option.values()) {
            if (option.names().contains(name)) {
                return option;
            }
        }
        throw mistake("Unknown option '" + name + "'");
    }

    private static CommandException mistake(String message) {
        return new CommandException(ExitCode.FAILURE, message + ". See bpls --help");
    }
}
