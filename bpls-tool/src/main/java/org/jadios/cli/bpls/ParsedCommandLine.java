package org.jadios.cli.bpls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jadios.cli.text.CommandException;

/**
 * The command line of {@code bpls}, split into options and operands by the rules of {@code getopt_long}.
 *
 * <p>It does not use picocli, whose class files are too old for class data sharing: loading them would double the time
 * of a listing.
 *
 * @param options each option's last value, which is empty for a flag
 * @param operands the other words
 */
record ParsedCommandLine(Map<BplsOption, String> options, List<String> operands) {
    static ParsedCommandLine of(String... line) {
        ParsedCommandLine parsed = new ParsedCommandLine(new EnumMap<>(BplsOption.class), new ArrayList<>());
        Deque<String> rest = new ArrayDeque<>(List.of(line));
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                parsed.operands.addAll(rest);
                rest.clear();
            } else if (word.startsWith("--")) {
                parsed.addLongOption(word, rest);
            } else if (word.startsWith("-") && word.length() > 1) {
                parsed.addShortOptions(word, rest);
            } else {
                parsed.operands.add(word);
            }
        }
        return parsed;
    }

    private void addLongOption(String word, Deque<String> rest) {
        String[] nameAndValue = word.split("=", 2);
        BplsOption option = named(nameAndValue[0]);
        if (nameAndValue.length == 1) {
            options.put(option, option.label().isEmpty() ? "" : value(option, rest));
        } else if (option.label().isEmpty()) {
            throw usageError(option.longName() + " takes no value");
        } else {
            options.put(option, nameAndValue[1]);
        }
    }

    /**
     * Parses a group such as {@code -dn1}. An option with a value takes the rest of the word, or else the next word.
     */
    private void addShortOptions(String word, Deque<String> rest) {
        for (int i = 1; i < word.length(); i++) {
            BplsOption option = named("-" + word.charAt(i));
            if (!option.label().isEmpty()) {
                int from = word.startsWith("=", i + 1) ? i + 2 : i + 1;
                options.put(option, i + 1 == word.length() ? value(option, rest) : word.substring(from));
                return;
            }
            options.put(option, "");
        }
    }

    private static String value(BplsOption option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw usageError(option.longName() + " needs a value: " + option.label());
        }
        return rest.remove();
    }

    private static BplsOption named(String name) {
        for (BplsOption option : BplsOption.values()) {
            if (option.names().contains(name)) {
                return option;
            }
        }
        throw usageError("Unknown option '" + name + "'");
    }

    private static CommandException usageError(String message) {
        return new CommandException(BplsExitCode.FAILURE, message + ". See bpls --help");
    }
}
