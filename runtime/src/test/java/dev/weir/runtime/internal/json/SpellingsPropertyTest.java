package dev.weir.runtime.internal.json;

import static dev.weir.runtime.internal.decode.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.weir.Decoder;
import dev.weir.runtime.Decoders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * However a tree's names are spelt and ordered, and whatever stands between them, it is the same.
 */
class SpellingsPropertyTest {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes(@JsonSubTypes.Type(value = Branch.class, name = "branch"))
  interface Node {}

  record Branch(String ownName, Tree subTree) implements Node {}

  record Tree(int itemCount, Node firstNode, List<Tree> allTrees, Map<String, Node> byName) {}

  private record Written<T>(T value, String text) {}

  private final Random random = new Random(1);

  @Test
  void everySpellingGivesTheValueThatWasWritten() throws Exception {
    List<Decoder<Tree>> decoders =
        List.of(Decoders.json(Tree.class), Decoders.json(Decoders.mapper(), Tree.class));
    for (int i = 0; i < 1_000; i++) {
      Written<Tree> tree = tree(random.nextInt(4));
      for (Decoder<Tree> decoder : decoders) {
        assertThat(decoder.decode(json(tree.text()))).as(tree.text()).isEqualTo(tree.value());
      }
    }
  }

  private Written<Tree> tree(int depth) {
    int count = random.nextInt(100);
    List<String> fields = new ArrayList<>();
    add(fields, "itemCount", "" + count);
    if (depth == 0) {
      return new Written<>(new Tree(count, null, null, null), object(fields));
    }
    Written<Node> first = node(depth - 1);
    Written<Node> named = node(0);
    Written<Tree> listed = tree(depth - 1);
    add(fields, "firstNode", first.text());
    add(fields, "allTrees", "[" + listed.text() + "," + listed.text() + "]");
    add(fields, "byName", "{'a_b':" + named.text() + "}");
    return new Written<>(
        new Tree(
            count,
            first.value(),
            List.of(listed.value(), listed.value()),
            Map.of("a_b", named.value())),
        object(fields));
  }

  private Written<Node> node(int depth) {
    String name = "n" + random.nextInt(100);
    Written<Tree> tree = tree(depth);
    List<String> fields = new ArrayList<>(List.of("'type':'branch'"));
    add(fields, "ownName", "'" + name + "'");
    add(fields, "subTree", tree.text());
    return new Written<>(new Branch(name, tree.value()), object(fields));
  }

  /** Beside an exact name there may be another spelling with a wrong value, which must lose. */
  private void add(List<String> fields, String name, String value) {
    String other = name.replaceAll("[A-Z]", "_$0");
    int form = random.nextInt(5);
    fields.add("'" + (form == 0 ? other : name) + "':" + value);
    if (form == 1) {
      fields.add("'" + other + "':[{'wrong':true}]");
    } else if (form == 2) {
      fields.add("'unknown" + fields.size() + "':{'itemCount':[-1,{}]}");
    }
  }

  private String object(List<String> fields) {
    Collections.shuffle(fields, random);
    return "{" + String.join(",", fields) + "}";
  }
}
