"""The XBRL tags behind each statement line, best first: US GAAP, then IFRS."""

FLOWS = {
    # Totals come before contract revenue, which for a bank or an insurer is only a small part.
    "revenue": (
        "Revenues",
        "RevenuesNetOfInterestExpense",
        "RevenueFromContractWithCustomerExcludingAssessedTax",
        "RevenueFromContractWithCustomerIncludingAssessedTax",
        "SalesRevenueNet",
        "RegulatedAndUnregulatedOperatingRevenue",
        "SalesRevenueGoodsNet",
        "Revenue",
        "RevenueFromContractsWithCustomers",
    ),
    "cost_of_revenue": ("CostOfRevenue", "CostOfGoodsAndServicesSold", "CostOfGoodsSold", "CostOfSales"),
    "gross_profit": ("GrossProfit",),
    "research_and_development": (
        "ResearchAndDevelopmentExpense",
        "ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost",
    ),
    "selling_general_admin": ("SellingGeneralAndAdministrativeExpense",),
    "operating_income": ("OperatingIncomeLoss", "ProfitLossFromOperatingActivities"),
    "interest_expense": ("InterestExpense", "InterestExpenseNonoperating", "InterestExpenseDebt", "FinanceCosts"),
    "pretax_income": (
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments",
        "ProfitLossBeforeTax",
    ),
    "income_tax": ("IncomeTaxExpenseBenefit", "IncomeTaxExpenseContinuingOperations"),
    "net_income": ("NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent", "ProfitLoss"),
    "operating_cash_flow": (
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
        "CashFlowsFromUsedInOperatingActivities",
        "CashFlowsFromUsedInOperations",
    ),
    "capital_expenditure": (
        "PaymentsToAcquirePropertyPlantAndEquipment",
        "PaymentsToAcquireProductiveAssets",
        "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
    ),
    "depreciation": (
        "DepreciationDepletionAndAmortization",
        "DepreciationAmortizationAndAccretionNet",
        "DepreciationAndAmortization",
        "AdjustmentsForDepreciationAndAmortisationExpense",
    ),
    "stock_compensation": (
        "ShareBasedCompensation",
        "AllocatedShareBasedCompensationExpense",
        "AdjustmentsForSharebasedPayments",
    ),
    "dividends_paid": (
        "PaymentsOfDividends",
        "PaymentsOfDividendsCommonStock",
        "DividendsPaidClassifiedAsFinancingActivities",
    ),
    "buybacks": ("PaymentsForRepurchaseOfCommonStock", "PaymentsToAcquireOrRedeemEntitysShares"),
}
"""Amounts over a period. They add up, so one period can be taken from another."""

AVERAGES = {
    "eps_diluted": ("EarningsPerShareDiluted", "EarningsPerShareBasicAndDiluted", "DilutedEarningsLossPerShare"),
    "diluted_shares": (
        "WeightedAverageNumberOfDilutedSharesOutstanding",
        "WeightedAverageNumberOfShareOutstandingBasicAndDiluted",
        "AdjustedWeightedAverageShares",
    ),
}
"""Figures over a period that do not add up."""

BALANCES = {
    "cash": ("CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalents"),
    "short_term_investments": (
        "MarketableSecuritiesCurrent",
        "ShortTermInvestments",
        "AvailableForSaleSecuritiesDebtSecuritiesCurrent",
        "AvailableForSaleSecuritiesCurrent",
    ),
    "receivables": ("AccountsReceivableNetCurrent", "TradeAndOtherCurrentReceivables"),
    "inventory": ("InventoryNet", "Inventories"),
    "current_assets": ("AssetsCurrent", "CurrentAssets"),
    "total_assets": ("Assets",),
    "current_liabilities": ("LiabilitiesCurrent", "CurrentLiabilities"),
    "current_debt": (
        "LongTermDebtCurrent",
        "LongTermDebtAndCapitalLeaseObligationsCurrent",
        "DebtCurrent",
        "CurrentPortionOfLongtermBorrowings",
    ),
    "short_term_borrowings": ("ShortTermBorrowings", "CommercialPaper", "ShorttermBorrowings"),
    "long_term_debt": ("LongTermDebtNoncurrent", "LongTermDebtAndCapitalLeaseObligations", "LongtermBorrowings"),
    "total_liabilities": ("Liabilities",),
    "equity": (
        "StockholdersEquity",
        "EquityAttributableToOwnersOfParent",
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
        "Equity",
    ),
}
"""Amounts at a period's end."""

_DUE = "LongTermDebtMaturitiesRepaymentsOfPrincipal"
SUPPLEMENTS = {
    "property_and_equipment": (
        "PropertyPlantAndEquipmentNet",
        "PropertyPlantAndEquipmentAndFinanceLeaseRightOfUseAssetAfterAccumulatedDepreciationAndAmortization",
        "PropertyPlantAndEquipment",
    ),
    "long_term_investments": (
        "MarketableSecuritiesNoncurrent",
        "AvailableForSaleSecuritiesDebtSecuritiesNoncurrent",
        "AvailableForSaleSecuritiesNoncurrent",
    ),
    "retained_earnings": ("RetainedEarningsAccumulatedDeficit", "RetainedEarnings"),
    "minority_interest": ("MinorityInterest", "NoncontrollingInterests"),
    "preferred_stock": ("PreferredStockValue",),
    "total_borrowings": ("DebtLongtermAndShorttermCombinedAmount", "LongTermDebt", "Borrowings"),
    "lease_liabilities": ("OperatingLeaseLiability", "LeaseLiabilities"),
    "due_in_year_1": (f"{_DUE}InNextTwelveMonths", f"{_DUE}InNextRollingTwelveMonths"),
    **{
        f"due_in_year_{year}": (f"{_DUE}InYear{word}", f"{_DUE}InRollingYear{word}")
        for year, word in enumerate(("Two", "Three", "Four", "Five"), 2)
    },
    "due_later": (f"{_DUE}AfterYearFive", f"{_DUE}InRollingAfterYearFive"),
}
"""Balances that only some tools need."""

STATEMENT_LINES = FLOWS | AVERAGES | BALANCES
LINES = STATEMENT_LINES | SUPPLEMENTS
