package org.jadios.benchmarks.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One rank's part of a benchmark job, read from the text file that {@code PlanFile} describes. Reading it uses no
 * lambda, regular expression or class of jadios, so that it does not prepare the JVM for a first call.
 */
final class DriverPlan {
    final int ranks;
    final String engine;
    final String operation;
    final String split;
    final String access;

    /** Whether jadios is to answer a question, for which it needs no arrays. */
    final boolean isQuestion;

    final String put;
    final int variables;
    final int steps;
    final long[] shape;
    final Map<String, String> parameters;
    final Map<String, String> operationParameters;
    final Transfer[] transfers;

    private final byte[] text;
    private int position;

    /** One put or get: a box of a variable in some consecutive steps. */
    final class Transfer {
        final int variable = nextInt();
        final int step = nextInt();
        final int stepCount = nextInt();
        final long[] start = nextLongs(shape.length);
        final long[] count = nextLongs(shape.length);

        int length() {
            long length = stepCount;
            for (long extent : count) {
                length *= extent;
            }
            return Math.toIntExact(length);
        }
    }

    DriverPlan(String file) throws IOException {
        try (FileInputStream in = new FileInputStream(file)) {
            text = in.readAllBytes();
        }
        ranks = nextInt();
        engine = nextWord();
        operation = nextWord();
        split = nextWord();
        access = nextWord();
        isQuestion = access.equals("STATISTICS") || access.equals("COUNT_ABOVE");
        put = nextWord();
        variables = nextInt();
        steps = nextInt();
        shape = nextLongs(nextInt());
        parameters = nextMap();
        operationParameters = nextMap();
        transfers = new Transfer[nextInt()];
        for (int i = 0; i < transfers.length; i++) {
            transfers[i] = new Transfer();
        }
    }

    int nextInt() {
        return Math.toIntExact(nextLong());
    }

    long nextLong() {
        long number = 0;
        for (byte digit = text[position++]; digit > ' '; digit = text[position++]) {
            number = 10 * number + digit - '0';
        }
        return number;
    }

    private long[] nextLongs(int count) {
        long[] numbers = new long[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = nextLong();
        }
        return numbers;
    }

    private String nextWord() {
        int start = position;
        while (text[position] > ' ') {
            position++;
        }
        return new String(text, start, position++ - start, US_ASCII);
    }

    private Map<String, String> nextMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (int left = nextInt(); left > 0; left--) {
            map.put(nextWord(), nextWord());
        }
        return map;
    }
}
