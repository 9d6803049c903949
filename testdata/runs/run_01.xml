<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop" tests="4" failures="1" errors="0" skipped="0" time="1.032" timestamp="2026-03-01T09:00:00Z">
    <testcase classname="tests.test_auth" name="test_login" time="0.113"/>
    <testcase classname="tests.test_cart" name="test_add_item" time="0.041"/>
    <testcase classname="tests.test_cart" name="test_two_coupons" time="0.061">
      <failure type="AssertionError" message="total is 90.00, expected 81.00">&gt;       assert cart.total == Decimal("81.00")
E       AssertionError: total is 90.00, expected 81.00

tests/test_cart.py:27: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_checkout" name="test_card_payment" time="0.817"/>
  </testsuite>
</testsuites>
