package org.jadios.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.FieldVisitor;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.jadios.spark.support.StockSpark;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the one jar holds, and what it needs of Spark. */
class BuiltJarIT {
    private static List<String> classesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .toList();
        }
    }

    @Test
    void theScriptPrintsTheJar() {
        assertThat(Command.run(Tools.root().resolve("bin/classpath"), "spark").checkedOut())
                .isEqualTo(StockSpark.builtJar() + "\n");
    }

    @ParameterizedTest(name = "Spark {0}")
    @ValueSource(strings = {StockSpark.NEWEST, StockSpark.OLDEST})
    void noClassClashesWithSparks(String release) throws IOException {
        Set<String> theirs = new HashSet<>();
        for (Path jar : StockSpark.of(release).jars()) {
            theirs.addAll(classesIn(jar));
        }

        assertThat(theirs).contains("com/fasterxml/jackson/core/JsonParser.class");
        assertThat(classesIn(StockSpark.builtJar()))
                .contains("org/jadios/Adios.class", "org/jadios/bp/Bp5Format.class", "org/jadios/hdf5/Hdf5Format.class")
                .noneMatch(theirs::contains)
                .allMatch(name -> name.matches("org/jadios/(?!s3/|sst/|mpi/).*"));
    }

    /** We compile against the newest Spark and our own codecs' libraries, and no job calls every method. */
    @ParameterizedTest(name = "Spark {0}")
    @ValueSource(strings = {StockSpark.NEWEST, StockSpark.OLDEST})
    void sparkHasEveryMethodAndFieldThatTheJarUses(String release) throws IOException {
        List<URL> urls = new ArrayList<>(List.of(StockSpark.builtJar().toUri().toURL()));
        for (Path jar : StockSpark.of(release).jars()) {
            urls.add(jar.toUri().toURL());
        }
        try (URLClassLoader jars = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Set<String> used = new TreeSet<>();
            for (String name : classesIn(StockSpark.builtJar())) {
                // Only configuration files need Jackson.
                if (!name.startsWith("org/jadios/core/config/DocumentParser")) {
                    addForeignUses(read(jars, name), used);
                }
            }

            assertThat(used)
                    .anyMatch(use -> use.startsWith("com/github/luben/zstd/"))
                    .anyMatch(use -> use.startsWith("org/apache/spark/"));
            List<String> missing = new ArrayList<>();
            for (String use : used) {
                String[] ownerAndMember = use.split(" ", 2);
                if (!declares(jars, ownerAndMember[0], ownerAndMember[1])) {
                    missing.add(use);
                }
            }
            assertThat(missing).isEmpty();
        }
    }

    private static ClassReader read(ClassLoader jars, String name) throws IOException {
        try (InputStream bytes = jars.getResourceAsStream(name)) {
            assertThat(bytes != null).as("there is a class %s", name).isTrue();
            return new ClassReader(bytes);
        }
    }

    /** Adds each field and method of the constant pool whose class is neither ours nor the JDK's (JVMS, section 4.4.2). */
    private static void addForeignUses(ClassReader type, Set<String> used) {
        char[] buffer = new char[type.getMaxStringLength()];
        for (int item = 1; item < type.getItemCount(); item++) {
            int at = type.getItem(item);
            if (at > 0 && type.readByte(at - 1) >= 9 && type.readByte(at - 1) <= 11) {
                String owner = type.readClass(at, buffer);
                int member = type.getItem(type.readUnsignedShort(at + 2));
                if (!owner.matches("(org/jadios/|java/|javax/|\\[).*")) {
                    used.add(owner + " " + type.readUTF8(member, buffer) + type.readUTF8(member + 2, buffer));
                }
            }
        }
    }

    private static boolean declares(ClassLoader jars, String owner, String member) throws IOException {
        ClassReader type = read(jars, owner + ".class");
        Set<String> members = new HashSet<>();
        type.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        members.add(name + descriptor);
                        return null;
                    }

                    @Override
                    public FieldVisitor visitField(
                            int access, String name, String descriptor, String signature, Object value) {
                        members.add(name + descriptor);
                        return null;
                    }
                },
                ClassReader.SKIP_CODE);
        boolean found = members.contains(member);
        for (String above : type.getInterfaces()) {
            found = found || declares(jars, above, member);
        }
        return found
                || (type.getSuperName() != null
                        && !member.startsWith("<init>")
                        && declares(jars, type.getSuperName(), member));
    }
}
