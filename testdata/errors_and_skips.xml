<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop" tests="5" failures="1" errors="1" skipped="1" time="1.466" timestamp="2026-03-06T09:00:00Z">
    <testcase classname="tests.test_auth" name="test_login" time="0.112"/>
    <testcase classname="tests.test_cart" name="test_add_item" time="0.041"/>
    <testcase classname="tests.test_cart" name="test_two_coupons" time="0.063">
      <failure type="AssertionError" message="total is 90.00, expected 81.00">&gt;       assert cart.total == Decimal("81.00")
E       AssertionError: total is 90.00, expected 81.00

tests/test_cart.py:27: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_checkout" name="test_invoice" time="1.250">
      <error type="ConnectionRefusedError" message="cannot reach the database on port 5432">&gt;       return connect(DATABASE_URL)
E       ConnectionRefusedError: cannot reach the database on port 5432

tests/conftest.py:12: ConnectionRefusedError</error>
    </testcase>
    <testcase classname="tests.test_checkout" name="test_ship_abroad" time="0">
      <skipped message="needs the customs sandbox"/>
    </testcase>
  </testsuite>
</testsuites>
