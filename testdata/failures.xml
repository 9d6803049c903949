<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop" tests="4" failures="2" errors="0" skipped="0" time="2.220" timestamp="2026-03-06T09:00:00Z">
    <testcase classname="tests.test_auth" name="test_login" time="0.112"/>
    <testcase classname="tests.test_cart" name="test_add_item" time="0.041"/>
    <testcase classname="tests.test_cart" name="test_two_coupons" time="0.063">
      <failure type="AssertionError" message="total is 90.00, expected 81.00">&gt;       assert cart.total == Decimal("81.00")
E       AssertionError: total is 90.00, expected 81.00

tests/test_cart.py:27: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_checkout" name="test_card_payment" time="2.004">
      <failure type="TimeoutError" message="gateway did not answer within 2000 ms">&gt;       receipt = gateway.charge(card, 1999)
E       TimeoutError: gateway did not answer within 2000 ms

tests/test_checkout.py:41: TimeoutError</failure>
    </testcase>
  </testsuite>
</testsuites>
