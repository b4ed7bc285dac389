package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.junit.jupiter.api.Test;

/** The shared tree of attributes behaves like an unmodifiable {@link TreeMap}, and earlier trees stay as they were. */
class AttributeTreeTest {
    @Test
    void everyVersionEqualsATreeMap() {
        Random random = new Random(1);
        List<AttributeTree> trees = new ArrayList<>(List.of(AttributeTree.EMPTY));
        List<TreeMap<String, Attribute>> models = new ArrayList<>(List.of(new TreeMap<>()));
        for (int step = 0; step < 200; step++) {
            Map<String, Attribute> changes = new HashMap<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                String name = "a" + random.nextInt(150);
                changes.put(name, Attribute.of(name, DataType.INT32, random.nextInt(2)));
            }
            trees.add(trees.get(step).with(changes));
            models.add(new TreeMap<>(models.get(step)));
            models.get(step + 1).putAll(changes);
        }
        for (int step = 0; step < trees.size(); step++) {
            AttributeTree tree = trees.get(step);
            TreeMap<String, Attribute> model = models.get(step);
            String name = "a" + random.nextInt(150);
            assertSame(tree, model);
            assertSame(tree.headMap(name), model.headMap(name));
            assertSame(tree.tailMap(name), model.tailMap(name));
            assertSame(tree.tailMap("a").subMap(name, name + "5"), model.subMap(name, name + "5"));

            int earlier = random.nextInt(step + 1);
            TreeMap<String, Attribute> changed = new TreeMap<>(model);
            changed.entrySet().removeAll(models.get(earlier).entrySet());
            assertThat(tree.changedSince(trees.get(earlier))).isEqualTo(changed);
        }
    }

    private static void assertSame(SortedMap<String, Attribute> actual, SortedMap<String, Attribute> expected) {
        assertThat(List.copyOf(actual.entrySet())).isEqualTo(List.copyOf(expected.entrySet()));
        for (int i = 0; i < 150; i++) {
            assertThat(actual.get("a" + i)).isEqualTo(expected.get("a" + i));
        }
        if (!expected.isEmpty()) {
            assertThat(List.of(actual.firstKey(), actual.lastKey()))
                    .containsExactly(expected.firstKey(), expected.lastKey());
        }
    }

    @Test
    void namesInOrderKeepItShallowAndItCannotBeChanged() {
        Attribute any = Attribute.of("any", DataType.INT32, 1);
        AttributeTree tree = AttributeTree.EMPTY;
        // A tree that was not balanced would overflow the stack.
        for (int i = 100_000; i < 150_000; i++) {
            tree = tree.with(Map.of("t" + i, any, "s" + (500_000 - i), any));
        }
        AttributeTree all = tree;
        assertThat(all.size()).isEqualTo(100_000);
        assertThatThrownBy(() -> all.remove("s350001")).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> all.put("x", any)).isInstanceOf(UnsupportedOperationException.class);
    }
}
