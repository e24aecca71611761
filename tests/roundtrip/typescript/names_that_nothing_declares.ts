// expect: error
export class _NamesThatNothingDeclares extends RefCounted {
  test(value: any) {
    print(signal, $price, value.$key);
    () => 1;
  }
}
