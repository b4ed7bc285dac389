package org.jadios.tests.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jadios.Communicator;
import org.jadios.storage.StoragePath;

/** The list of all cases. {@code -Dcases=REGEX} keeps those in whose name, {@code SETUP.Class.method}, it is found. */
final class Contract {
    static final String FILTER = "cases";

    private static final List<Class<? extends Cases>> CLASSES = List.of(
            AgreementCases.class,
            AppendCases.class,
            AttributeCases.class,
            DatasetCases.class,
            KindCases.class,
            MemoryCases.class,
            NameCases.class,
            ParallelCases.class,
            ParticleCases.class,
            RandomCases.class,
            SelectionCases.class,
            StepCases.class,
            StreamCases.class,
            StringCases.class,
            TypeCases.class);

    /** The streaming part of the contract, which is all that an engine can keep that stores nothing. */
    private static final List<Class<? extends Cases>> STREAMING = List.of(StagingCases.class, StreamCases.class);

    private Contract() {}

    /** A case with one setup. */
    record Entry(Setup setup, Method method) {
        String name() {
            return setup + "." + method.getDeclaringClass().getSimpleName() + "." + method.getName();
        }

        int ranks() {
            return method.getAnnotation(Case.class).ranks();
        }

        /** Runs one rank's part in a new folder below the given one. */
        void run(Communicator comm, Path root) throws Exception {
            Cases cases =
                    (Cases) method.getDeclaringClass().getDeclaredConstructor().newInstance();
            Path folder = root.resolve(name());
            StoragePath.of(folder).createFolder();
            cases.prepare(comm, setup, folder);
            try {
                method.invoke(cases);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw (Exception) e.getCause();
            }
        }
    }

    /** Returns the cases of some setups, in the same order in every process. */
    static List<Entry> entries(List<Setup> setups) {
        Pattern wanted = Pattern.compile(System.getProperty(FILTER, ""));
        List<Entry> entries = new ArrayList<>();
        for (Setup setup : setups) {
            (setup.isStaging() ? STREAMING : CLASSES)
                    .stream()
                            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                            .filter(method -> method.isAnnotationPresent(Case.class))
                            .map(method -> new Entry(setup, method))
                            .filter(entry -> wanted.matcher(entry.name()).find())
                            .sorted(Comparator.comparing(Entry::name))
                            .forEach(entries::add);
        }
        return entries;
    }
}
