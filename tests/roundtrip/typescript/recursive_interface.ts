interface Tree {
  weight: float;
  children: Tree[];
  next?: Tree;
}

export class _Trees extends RefCounted {
  test() {
    const leaf: Tree = { weight: 3, children: [] };
    const root: Tree = { weight: 0, children: [{ weight: 0, children: [leaf], next: leaf }] };
    for (const one of root.children[0].children) print("half: " + one.weight / 2);
    print(root.children[0].next!.next ? "more" : "last");
  }
}
